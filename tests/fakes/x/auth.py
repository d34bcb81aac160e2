"""OAuth 1.0a as a server checks it, without the library that the bot signs with."""

import base64
import hashlib
import hmac
import re
from urllib.parse import quote, unquote


def _encode(text):
    return quote(text, safe="")


def is_signed(request, keys):
    header = request.headers.get("Authorization", "")
    oauth = {name: unquote(value) for name, value in re.findall(r'(\w+)="([^"]*)"', header)}
    signature = oauth.pop("oauth_signature", "")
    pairs = sorted((_encode(k), _encode(v)) for k, v in [*oauth.items(), *request.query.items()])
    address = f"{request.scheme}://{request.host}{request.path}"
    base = "&".join(map(_encode, (request.method, address, "&".join(map("=".join, pairs)))))
    key = f"{_encode(keys['X_API_SECRET'])}&{_encode(keys['X_ACCESS_SECRET'])}"
    expected = base64.b64encode(hmac.digest(key.encode(), base.encode(), hashlib.sha1)).decode()
    return (
        signature == expected
        and oauth.get("oauth_consumer_key") == keys["X_API_KEY"]
        and oauth.get("oauth_token") == keys["X_ACCESS_TOKEN"]
    )
