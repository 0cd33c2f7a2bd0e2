"""Reading keys and their values, with exact places, from YAML, TOML and front matter."""
