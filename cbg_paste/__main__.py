from cbg_paste.cli.main import run

run()
