# One process's settings in compose.yaml. Keep all but shard_ids the same in each.
database_url: postgresql://hatescreen@db/hatescreen
discord:
  shard_count: 2
  shard_ids: [1]
web:
  host: 0.0.0.0
