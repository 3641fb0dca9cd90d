module github.com/kvplay/kvplay

go 1.26
