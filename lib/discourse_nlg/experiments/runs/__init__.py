"""The experiments that store runs. The others store figures."""
