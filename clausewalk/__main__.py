from clausewalk.cli import main

main()
