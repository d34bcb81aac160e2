"""The secret key, and the encryption and keyed hashing done with it."""

import hmac
import os
import secrets
from pathlib import Path

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from bot.errors import UserError
from bot.files import OWNER_ONLY, whole_file

KEY_VARIABLE = "HATESCREEN_SECRET_KEY"
KEY_FILE = "secret.key"
MIN_KEY_CHARS = 16
_NONCE_BYTES = 12


def new_key() -> str:
    return secrets.token_urlsafe(32)


def key_file_key(data_dir: Path, *, create: bool) -> str | None:
    path = data_dir / KEY_FILE
    if create and not path.exists():
        with whole_file(path, mode=OWNER_ONLY, overwrite=False) as file:
            file.write(new_key().encode())
    return (path.read_text().strip() or None) if path.exists() else None


class Vault:
    def __init__(self, key: str) -> None:
        if len(key) < MIN_KEY_CHARS:
            raise UserError(
                f"The secret key is shorter than {MIN_KEY_CHARS} characters. "
                f"Set {KEY_VARIABLE} to a long random one, or leave it to `hatescreen init`."
            )
        self._cipher = AESGCM(hmac.digest(key.encode(), b"encrypt", "sha256"))
        self._hash_key = hmac.digest(key.encode(), b"hash", "sha256")

    def seal(self, plain: bytes) -> bytes:
        nonce = os.urandom(_NONCE_BYTES)
        return nonce + self._cipher.encrypt(nonce, plain, None)

    def unseal(self, sealed: bytes) -> bytes:
        return self._cipher.decrypt(sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], None)

    def hash(self, text: str) -> bytes:
        return hmac.digest(self._hash_key, text.encode(errors="surrogatepass"), "sha256")[:16]
