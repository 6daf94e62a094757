"""The decision: from the machines, the request and the toolchains to a plan."""
