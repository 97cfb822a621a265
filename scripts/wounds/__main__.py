from wounds.cli import main

main()
