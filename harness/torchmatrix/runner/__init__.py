"""How a job runs: through the agent, or as a plain command where the agent can't be hosted."""
