# Put DISCORD_TOKEN=... in deploy/.env, then: docker compose -f deploy/compose.yml up -d --build
name: chatref

services:
  bot:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    init: true
    restart: unless-stopped
    # Longer than bot.drain_seconds.
    stop_grace_period: 45s
    environment:
      DISCORD_TOKEN: ${DISCORD_TOKEN:?Put DISCORD_TOKEN in deploy/.env}
      ANTHROPIC_API_KEY:
      CHATREF_ENGINE_TOKEN:
      PGPASSWORD:
      CHATREF_CONFIG: /etc/chatref/config.yml
    volumes:
      - data:/data
      - ./config.yml:/etc/chatref/config.yml:ro
    ports:
      - 127.0.0.1:9464:9464
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:9464/health')"]
      interval: 30s
      timeout: 10s
      start_period: 2m

volumes:
  data:
