from clausewalk.cli import program

program()
