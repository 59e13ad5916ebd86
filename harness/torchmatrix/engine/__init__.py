"""Planning, scheduling and caching. Scripts, the catalogue, bisection and suites all run through here."""
