"""Everything that outlives a process: caches, loaded files, runs and jobs."""
