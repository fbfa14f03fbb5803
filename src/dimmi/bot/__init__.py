"""What a bot is: its files, schema, expressions and graph."""
