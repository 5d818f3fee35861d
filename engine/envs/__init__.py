"""Gym environments, in this process or on a server."""
