"""Review a live database: search its conversations, judge them, and keep an analysis of it at hand."""
