# printf '%s_PASSWORD=%s\n' POSTGRES "$(openssl rand -hex 16)" REDIS "$(openssl rand -hex 16)" > .env
# docker compose up --scale worker=2
# The web service prints the link to sign in with. See docs/deployment.md.

x-studio: &studio
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 20s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # Any variable of docs/running.md can be set there.
  env_file: .env
  environment:
    FLOWSTUDIO_HOME: /data
    DATABASE_URL: postgres://flowstudio:${POSTGRES_PASSWORD:?Set it in .env}@postgres:5432/flowstudio
    REDIS_URL: redis://:${REDIS_PASSWORD:?Set it in .env}@redis:6379/0
  volumes:
    - home:/data
    - ${SOURCES_FOLDER:-./sources}:/sources:ro
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  web:
    <<: *studio
    command: serve --host 0.0.0.0 --port 8000 --no-browser --workers 0
    ports:
      - ${WEB_ADDRESS:-127.0.0.1:8000}:8000
    healthcheck:
      # The image has no curl.
      test:
        - CMD
        - python
        - -c
        - >-
          import http.client, sys;
          web = http.client.HTTPConnection('127.0.0.1', 8000);
          web.request('GET', '/health/ready/');
          sys.exit(web.getresponse().status != 200)
      interval: 10s
      timeout: 10s
      start_period: 2m

  worker:
    <<: *studio
    command: worker --workers ${WORKER_SLOTS:-2}
    healthcheck:
      test: [CMD, flowstudio, health, --worker]
      interval: 30s
      timeout: 20s
      start_period: 2m

  redis:
    image: redis:7-alpine
    # It holds only hints, so it needs no volume.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?Set it in .env}"]
    restart: unless-stopped
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?Set it in .env}
    healthcheck:
      test: [CMD, redis-cli, -e, -p, "6379", ping]
      interval: 5s

  postgres:
    image: postgres:17-alpine
    command: [postgres, -c, "max_connections=${POSTGRES_MAX_CONNECTIONS:-100}"]
    restart: unless-stopped
    environment:
      POSTGRES_USER: flowstudio
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # By TCP, which the server that sets up a new volume does not answer.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, flowstudio]
      interval: 5s
      start_period: 30s

volumes:
  home:
  database:
