## hatescreen's settings. Every key is optional; secrets go in the environment or .env.

## Database, key file, promoted models and corpora. Default: your user data folder.
# data_dir: "./data"

## postgresql://USER@HOST/NAME, with any password in PGPASSWORD. Default: SQLite in data_dir.
# database_url: null

## A model bundle's folder. Default: the promoted bundle, else the shipped one.
# model: null

## Days until a flagged Discord message's text is erased, from posted cards too.
# retention_days: 30

## Discord runs when DISCORD_TOKEN is set. Each server's own policy is set in Discord.
discord:
  ## The REST API, including /api/v10. Change it for a proxy.
  # api_url: "https://discord.com/api/v10"
  ## A ws:// or wss:// gateway, for a proxy. Default: the one that Discord names.
  # gateway_url: null
  ## Shards across all processes. Default: as many as Discord recommends.
  # shard_count: null
  ## The shards that this process runs. Default: all.
  # shard_ids: null
  ## The bot's global rate limit, across all processes. Raise it only if Discord has.
  # requests_per_second: 50
  ## Your privacy policy, linked from /privacy. Discord's terms require one.
  # privacy_policy_url: null

## X runs when X_BEARER_TOKEN is set. X bills every post read: see docs/x.md.
x:
  ## The part of the API's address before /2/.
  # api_url: "https://api.x.com"
  ## Posts holding any of these words or phrases are streamed and judged.
  # keywords: []
  ## The most that the keyword stream may cost in a UTC day.
  # daily_budget_usd: 1.0
  ## The share of that budget kept for posts still in flight when the stream is closed.
  # reserve: 0.2
  ## The most that reading your account's mentions may cost in a UTC day. 0 reads none.
  # mentions_budget_usd: 0.0
  ## How often to ask for new mentions. An empty answer is free.
  # mentions_poll_seconds: 60
  ## watch only records. enforce hides hateful replies to your account, given its user keys.
  # mode: "watch"
  ## Also mute people who keep replying with hate.
  # mute: false
  ## How long a mute lasts at the first, second, ... live strike. The last repeats.
  # mute_minutes: [0, 1440, 10080]
  ## Answer a reply that earns a warning, in public and as your account.
  # warn: false
  ## The ID of a Discord channel for cards, which show a post's link and never its text.
  # discord_channel: null
  ## What X charges, in dollars. Compare them with your Developer Console.
  prices:
    ## A post read from the stream or from search.
    # post: 0.005
    ## A mention. X charges the price of a post if the account does not own the app.
    # mention: 0.001
    ## A user looked up, which the bot does once before it mutes them.
    # user: 0.01
    ## Hiding or unhiding a reply.
    # hide: 0.005
    ## Muting someone.
    # mute: 0.015
    ## Unmuting someone.
    # unmute: 0.005
    ## Posting or deleting a warning.
    # reply: 0.01

## The dashboard, the scoring API and the health checks.
web:
  ## The address to listen on.
  # host: "127.0.0.1"
  ## The port to listen on.
  # port: 8080
  ## Where moderators reach the dashboard, behind your TLS proxy. /dashboard needs it.
  # public_url: null

## Retraining, on the labelled files in data_dir/examples. With none, it does nothing.
training:
  ## Hours between scheduled retrainings. 0 turns the schedule off.
  # every_hours: 24
  ## Also train on reviewed messages. Discord and X forbid this without their permission.
  # use_platform_messages: false
