"""`chatref serve`: the engine as a Ray Serve application. Only `cluster` and `deployment` import Ray."""
