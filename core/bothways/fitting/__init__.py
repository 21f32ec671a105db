"""What methods are made of: their record, lines, estimators and searches."""
