package resp

import "testing"

func TestAppend(t *testing.T) {
	for _, c := range []struct {
		reply        Reply
		resp2, resp3 string
	}{
		{None, "", ""},
		{Fail("ERR two\r\nlines"), "-ERR two  lines\r\n", "-ERR two  lines\r\n"},
		{Nil, "$-1\r\n", "_\r\n"},
		{NilArray, "*-1\r\n", "_\r\n"},
		{Bool(true), ":1\r\n", "#t\r\n"},
		{Double(1.5), "$3\r\n1.5\r\n", ",1.5\r\n"},
		{Verbatim("hi"), "$2\r\nhi\r\n", "=6\r\ntxt:hi\r\n"},
		{Map(Bulk(""), Set(Int(-1))), "*2\r\n$0\r\n\r\n*1\r\n:-1\r\n", "%1\r\n$0\r\n\r\n~1\r\n:-1\r\n"},
		{Sequence(Push(OK), Push()), "*1\r\n+OK\r\n*0\r\n", ">1\r\n+OK\r\n>0\r\n"},
	} {
		if got := string(Append(nil, c.reply, RESP2)); got != c.resp2 {
			t.Errorf("RESP2: got %q, want %q", got, c.resp2)
		}
		if got := string(Append(nil, c.reply, RESP3)); got != c.resp3 {
			t.Errorf("RESP3: got %q, want %q", got, c.resp3)
		}
	}
}
