"""A fake X API v2 on loopback, for the real tweepy. It follows X's documentation.

    async with FakeX() as x:                  # x.api_url, x.secrets
        await x.connected()
        post = x.post("some text")            # streamed if a rule matches, and searchable
        reply = x.reply("some text")          # to the operator's own post; also a mention
        x.edit(post, "other text")
        x.send(b"{broken")                    # a raw line
        x.drop()                              # or drop(abort=True)
        x.fail("stream", 429, 503)            # the next answers of a route in `routes.ROUTES`
        x.hidden, x.muted, x.own_replies, x.billed, x.calls("hide")

It refuses bad tokens and signatures, the wrong kind of token, unknown parameters, bad or long
rules, pages out of bounds, a second stream, calls past a rate limit, hiding outside the account's
own conversations, and replies that were not asked for.
"""

from .server import FakeX

__all__ = ["FakeX"]
