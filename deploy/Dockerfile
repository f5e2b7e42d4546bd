# From the repository's root: docker build -f deploy/Dockerfile -t chatref .
FROM python:3.11-slim AS build

# torch without CUDA is several GB smaller. For a GPU, pass the index that matches its CUDA version.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
ARG EXTRAS=postgres,metrics
ENV PIP_NO_CACHE_DIR=1 PIP_CONSTRAINT=/src/constraints.txt
WORKDIR /src
COPY constraints.txt .
RUN python -m venv /opt/chatref && /opt/chatref/bin/pip install --no-deps --index-url "$TORCH_INDEX" torch
COPY . .
RUN /opt/chatref/bin/pip install ".[$EXTRAS]"

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home chatref && install -d -o chatref -m 700 /data
COPY --from=build /opt/chatref /opt/chatref
ENV PATH=/opt/chatref/bin:$PATH CHATREF_DATA=/data HF_HOME=/data/huggingface PYTHONUNBUFFERED=1
USER chatref
WORKDIR /data
VOLUME /data
ENTRYPOINT ["chatref"]
CMD ["run"]
