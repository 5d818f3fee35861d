from penlight.cli import main

main()
