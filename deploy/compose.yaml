# Two processes, with a Discord shard each, on one PostgreSQL. See docs/scaling.md.
name: hatescreen

x-bot: &bot
  build: ..
  restart: unless-stopped
  stop_grace_period: 30s
  env_file: .env
  depends_on:
    db: {condition: service_healthy}

services:
  db:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: hatescreen
      POSTGRES_PASSWORD: ${PGPASSWORD:?Set PGPASSWORD in deploy/.env}
    volumes: ["db:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=hatescreen]
      interval: 5s
      start_period: 1m

  shard-0:
    <<: *bot
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["shard-0:/data", "./shard-0.yaml:/data/config.yaml:ro"]

  shard-1:
    <<: *bot
    volumes: ["shard-1:/data", "./shard-1.yaml:/data/config.yaml:ro"]

volumes:
  db:
  shard-0:
  shard-1:
