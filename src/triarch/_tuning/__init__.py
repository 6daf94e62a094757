"""Tuning profiles, and the tuner that measures them."""
