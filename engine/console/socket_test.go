package console

import (
	"reflect"
	"testing"
)

func TestASocketReceivesTheProtocolInOrder(t *testing.T) {
	c := New(Options{Record: true})
	c.Submit(&Job{Text: "js1> SUBSCRIBE news\njson> PUBLISH news hi\njs1> PING\njs2> INCR n\njs2> QUIT"})
	for c.Ready() {
		c.Step()
	}
	want := []Stream{
		{Conn: "js1", Bytes: []byte("*3\r\n$9\r\nsubscribe\r\n$4\r\nnews\r\n:1\r\n" +
			"*3\r\n$7\r\nmessage\r\n$4\r\nnews\r\n$2\r\nhi\r\n" + "*2\r\n$4\r\npong\r\n$0\r\n\r\n")},
		{Conn: "js2", Bytes: []byte(":1\r\n+OK\r\n"), Closed: true},
	}
	if got := c.Flush().Streams; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
