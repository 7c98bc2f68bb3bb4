"""Measuring the gate itself: does it notice damage, and does it agree with rules and people?"""
