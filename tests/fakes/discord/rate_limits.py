"""Discord's rate limits: a bucket per route and channel or guild, and one for the whole bot."""

import time

from .errors import Refusal

# Calls, and the seconds in which they may be made.
GLOBAL = (50, 1.0)
PER_ROUTE = {
    "send_message": (5, 5.0),
    "edit_message": (5, 5.0),
    "delete_message": (5, 1.0),
    "bulk_delete": (1, 1.0),
    "history": (5, 5.0),
    "edit_member": (10, 10.0),
}
OTHER_ROUTES = (5, 1.0)


def too_fast(retry_after, headers=(), *, is_global=False):
    # discord.py takes a 429 without Via for a ban by Cloudflare.
    headers = {**dict(headers), "Via": "1.1 google", "Retry-After": str(int(retry_after) + 1)}
    body = {"message": "You are being rate limited.", "retry_after": retry_after}
    return Refusal(status=429, headers=headers, **body, **{"global": is_global})


class RateLimits:
    def __init__(self):
        self._windows = {}

    def admit(self, request, scale):
        """Count a request, and return the headers for its reply."""
        left, wait = self._spend("global", *GLOBAL, scale)
        if left < 0:
            raise too_fast(wait, {"X-RateLimit-Global": "true"}, is_global=True)
        limit, seconds = PER_ROUTE.get(request.route, OTHER_ROUTES)
        place = request.ids.get("channel") or request.ids.get("guild")
        left, wait = self._spend((request.route, place), limit, seconds, scale)
        headers = {
            "X-RateLimit-Bucket": request.route,
            "X-RateLimit-Limit": str(limit),
            "X-RateLimit-Remaining": str(max(left, 0)),
            "X-RateLimit-Reset": f"{time.time() + wait:.3f}",
            "X-RateLimit-Reset-After": f"{wait:.3f}",
        }
        if left < 0:
            raise too_fast(wait, headers)
        return headers

    def _spend(self, key, limit, seconds, scale):
        now = time.monotonic()
        used, ends = self._windows.get(key, (0, 0))
        if now >= ends:
            used, ends = 0, now + seconds * scale
        self._windows[key] = (used + 1, ends)
        return limit - used - 1, round(ends - now + 0.001, 3)
