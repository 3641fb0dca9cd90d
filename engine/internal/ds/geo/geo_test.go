package geo

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/kvplay/kvplay/engine/internal/ds"
	"github.com/kvplay/kvplay/engine/internal/ds/zset"
)

// series sums the Taylor series of the cosine (first = 0) or sine (first = 1) in 200 bits.
func series(x *big.Float, first int) *big.Float {
	term, sum := big.NewFloat(1).SetPrec(200), new(big.Float).SetPrec(200)
	for n := range 80 {
		if n%2 == first {
			sum.Add(sum, term)
			term.Neg(term)
		}
		term.Mul(term, x).Quo(term, big.NewFloat(float64(n+1)))
	}
	return sum
}

func TestTrigonometryRoundsToNearest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		x := math.Ldexp(random.Float64()*2-1, -random.IntN(4)*random.IntN(8))
		angle := x * math.Pi
		wantCos, _ := series(big.NewFloat(angle), 0).Float64()
		wantSin, _ := series(big.NewFloat(angle), 1).Float64()
		if sin(angle) != wantSin || cos(angle) != wantCos {
			t.Fatalf("sin and cos of %v are %v and %v, want %v and %v", angle, sin(angle), cos(angle), wantSin, wantCos)
		}
		x = math.Abs(x)
		halfwayTo := func(end float64) int {
			mid := big.NewFloat(asin(x)).SetPrec(200)
			mid.Add(mid, big.NewFloat(math.Nextafter(asin(x), end)))
			return series(mid.SetMantExp(mid, -1), 1).Cmp(big.NewFloat(x))
		}
		if halfwayTo(0) > 0 || halfwayTo(2) < 0 {
			t.Fatalf("a neighbour of %v is nearer to the arcsine of %v", asin(x), x)
		}
	}
}

func TestSearchFindsWhatAFullScanFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		centre, span := Point{random.Float64()*300 - 150, random.Float64()*100 - 50}, math.Ldexp(8, -random.IntN(16))
		area := Area{Centre: centre, IsBox: random.IntN(2) == 0, Radius: span * 50, Width: span * 120, Height: span * 70, Unit: 1000}
		z, want := zset.New(), 0
		for i := range 100 {
			p := Point{centre.Longitude + span*(random.Float64()*2-1), centre.Latitude + span*(random.Float64()*2-1)}
			if off := Distance(p, At(p.Score())); off > 0.4 {
				t.Fatalf("%v is stored %v m away", p, off)
			}
			z.Set(strconv.Itoa(i), p.Score(), &ds.DefaultLimits)
			if _, inside := area.measure(At(p.Score())); inside {
				want++
			}
		}
		if got := len(area.Search(z, 0)); got != want || want == 0 {
			t.Fatalf("%+v has %d places, and the search found %d", area, want, got)
		}
	}
}
