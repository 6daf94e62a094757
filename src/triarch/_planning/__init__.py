"""Makes a plan from the machines, the request and the toolchains."""
