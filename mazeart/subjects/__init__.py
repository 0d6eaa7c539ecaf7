"""Subjects: each kind of piece, built from its settings and turned into layers."""
