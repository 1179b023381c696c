FROM node:22-bookworm-slim AS node

FROM python:3.12-slim-bookworm AS build
COPY --from=node /usr/local/bin/node /usr/local/bin/
COPY --from=node /usr/local/lib/node_modules/npm /usr/local/lib/node_modules/npm
RUN ln -s /usr/local/lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm \
    && python -m venv /opt/flowstudio
COPY requirements.txt /source/
RUN /opt/flowstudio/bin/pip install --no-cache-dir --requirement /source/requirements.txt
COPY . /source
RUN /opt/flowstudio/bin/pip install --no-cache-dir --no-deps /source

FROM python:3.12-slim-bookworm
COPY --from=build /opt/flowstudio /opt/flowstudio
RUN useradd --uid 1000 --create-home flowstudio && install -d -o flowstudio -m 700 /data \
    && mkdir /sources
ENV PATH=/opt/flowstudio/bin:$PATH FLOWSTUDIO_HOME=/data
# By number, so that an orchestrator can tell that it is not root.
USER 1000
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["flowstudio"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000", "--no-browser"]
