# echo "POSTGRES_PASSWORD=$(openssl rand -hex 16)" > .env && docker compose up
# The web service prints the link to sign in with.

x-studio: &studio
  build: .
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://flowstudio:${POSTGRES_PASSWORD:?Set it in .env}@postgres/flowstudio
    REDIS_URL: redis://redis:6379/0
    FLOWSTUDIO_HOSTS: ${FLOWSTUDIO_HOSTS:-}
    FLOWSTUDIO_HTTPS: ${FLOWSTUDIO_HTTPS:-}
    FLOWSTUDIO_MEMORY_LIMIT: ${FLOWSTUDIO_MEMORY_LIMIT:-}
  volumes:
    - home:/data
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  web:
    <<: *studio
    command: serve --host 0.0.0.0 --port 8000 --no-browser --workers 0
    ports:
      - 127.0.0.1:8000:8000

  worker:
    <<: *studio
    command: worker

  redis:
    image: redis:7-alpine
    command: ["redis-server", "--save", ""]
    restart: unless-stopped
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 5s

  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: flowstudio
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "flowstudio"]
      interval: 5s
      start_period: 30s

volumes:
  home:
  database:
