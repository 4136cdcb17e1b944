"""Reports on, comparisons of and imports for crowdspin's results."""
