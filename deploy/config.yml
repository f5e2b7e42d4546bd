# The container's settings, laid over the defaults in the repository's config.yml.
monitoring:
  # Inside the container. compose.yml publishes the port on the host's loopback only.
  host: 0.0.0.0
  port: 9464
