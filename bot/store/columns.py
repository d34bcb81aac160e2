"""Column types. Encryption lives in them, so that no query can forget it."""

import json
from datetime import UTC, datetime
from enum import Enum
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

from pydantic import TypeAdapter
from sqlalchemy import BigInteger, DateTime, Dialect, Integer, LargeBinary, String, TypeDecorator

from bot.domain.message import CommunityId
from bot.store.vault import Vault

# Each engine has a dialect object of its own, and that is all that a column type is handed.
VAULTS: WeakKeyDictionary[Dialect, Vault] = WeakKeyDictionary()

# SQLite numbers rows by itself only in a column declared INTEGER.
RowId = BigInteger().with_variant(Integer(), "sqlite")


def member_key(platform: str, member_id: str) -> str:
    """What a `Hashed` member column is given."""
    return f"{platform}:{member_id}"


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


class Sealed(TypeDecorator[Any]):
    """A value of type `kind`, as encrypted JSON."""

    impl = LargeBinary
    cache_ok = True

    def __init__(self, kind: Any) -> None:
        super().__init__()
        self.kind = kind

    def process_bind_param(self, value: Any, dialect: Dialect) -> bytes | None:
        if value is None:
            return None
        # The standard encoder keeps lone surrogates, which pydantic's own refuses.
        plain = json.dumps(_adapter(self.kind).dump_python(value, mode="json"))
        return VAULTS[dialect].seal(plain.encode())

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> Any:
        if value is None:
            return None
        return _adapter(self.kind).validate_python(json.loads(VAULTS[dialect].unseal(value)))


class SealedBytes(TypeDecorator[bytes]):
    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: bytes | None, dialect: Dialect) -> bytes | None:
        return None if value is None else VAULTS[dialect].seal(value)

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> bytes | None:
        return None if value is None else VAULTS[dialect].unseal(value)


class Words(TypeDecorator[str]):
    """Plain text from outside. PostgreSQL refuses NUL, and both databases a lone surrogate."""

    impl = String
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.encode(errors="replace").decode().replace("\0", "?")


class Hashed(TypeDecorator[str]):
    """A keyed hash: compare it with the plain value. It cannot be read back."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> bytes | None:
        return None if value is None else VAULTS[dialect].hash(value)


class Moment(TypeDecorator[datetime]):
    """An aware time, stored as UTC."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class CommunityKey(TypeDecorator[CommunityId]):
    impl = String
    cache_ok = True

    def process_bind_param(self, value: CommunityId | None, dialect: Dialect) -> str | None:
        return None if value is None else str(value)

    def process_result_value(self, value: str | None, dialect: Dialect) -> CommunityId | None:
        return None if value is None else CommunityId.parse(value)


class Choice(TypeDecorator[Any]):
    """An enum, by lower-case name. None is stored as '', so that it can be part of a key."""

    impl = String
    cache_ok = True
    should_evaluate_none = True

    def __init__(self, kind: type[Enum]) -> None:
        super().__init__()
        self.kind = kind

    def process_bind_param(self, value: Any, dialect: Dialect) -> str:
        return "" if value is None else self.kind(value).name.lower()

    def process_result_value(self, value: str | None, dialect: Dialect) -> Enum | None:
        return self.kind[value.upper()] if value else None
