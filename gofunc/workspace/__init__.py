"""Everything that outlives a process: projects, their files, jobs and runs, and the caches."""
