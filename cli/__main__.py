from chatref.cli.main import main

main()
