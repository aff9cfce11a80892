from stylesteer.cli import main

main()
