"""The analyses of a ratings study. Each folder has its tables, its words and any figures."""
