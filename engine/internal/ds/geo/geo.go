// Package geo turns places into scores of a sorted set, and back.
//
// The map is a grid of 2^26 by 2^26 cells, and a score is the bits of a cell's
// column and row, interleaved. A cell of any coarser grid is then one range of
// scores, so a search reads at most nine ranges; see search.go.
package geo

import (
	"math"
	"slices"
)

// The edges of the map, in degrees. It ends short of the poles, where a square Mercator map does.
const (
	MaxLongitude = 180
	MaxLatitude  = 85.05112878
)

const (
	finest      = 26 // bits in a column or row
	earthRadius = 6372797.560856
	degree      = math.Pi / 180
)

// Metres returns the length of a unit that is named in capitals, or 0 for any other word.
func Metres(unit string) float64 {
	if i := slices.Index([]string{"M", "KM", "FT", "MI"}, unit); i >= 0 {
		return [...]float64{1, 1000, 0.3048, 1609.34}[i]
	}
	return 0
}

// Point is a place, in degrees.
type Point struct {
	Longitude, Latitude float64
}

// OnMap reports whether a point can be stored.
func (p Point) OnMap() bool {
	return math.Abs(p.Longitude) <= MaxLongitude && math.Abs(p.Latitude) <= MaxLatitude
}

// cell is one square of a grid of 2^level by 2^level.
type cell struct {
	column, row uint32
	level       int
}

func (p Point) cell(level int, maxLatitude float64) cell {
	size := float64(int(1) << level)
	return cell{
		column: uint32((p.Longitude + MaxLongitude) / (2 * MaxLongitude) * size),
		row:    uint32((p.Latitude + maxLatitude) / (2 * maxLatitude) * size),
		level:  level,
	}
}

func (c cell) bits() uint64 { return spread(c.column)<<1 | spread(c.row) }

// corner returns the south-west corner of the cell that is step cells to the north-east.
func (c cell) corner(step uint32) Point {
	size := float64(int(1) << c.level)
	return Point{
		Longitude: float64(float64(c.column+step)/size*(2*MaxLongitude)) - MaxLongitude,
		Latitude:  float64(float64(c.row+step)/size*(2*MaxLatitude)) - MaxLatitude,
	}
}

var alternating = [...]uint64{
	0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f, 0x00ff00ff00ff00ff, 0x0000ffff0000ffff, 0x00000000ffffffff,
}

// spread moves bit i to bit 2i, and gather moves it back.
func spread(n uint32) uint64 {
	bits := uint64(n)
	for i := 4; i >= 0; i-- {
		bits = (bits | bits<<(1<<i)) & alternating[i]
	}
	return bits
}

func gather(bits uint64) uint32 {
	bits &= alternating[0]
	for i := range 5 {
		bits = (bits | bits>>(1<<i)) & alternating[i+1]
	}
	return uint32(bits)
}

// Score returns the score of a point on the map.
func (p Point) Score() float64 { return float64(p.cell(finest, MaxLatitude).bits()) }

// At returns the middle of a score's cell. Any score is somewhere, even one that ZADD made up.
func At(score float64) Point {
	var bits uint64 // converted as x86-64 does it, which Go leaves open out of range
	switch {
	case score < math.MinInt64:
		bits = 1 << 63
	case score < 0:
		bits = uint64(int64(score))
	case score < math.MaxUint64:
		bits = uint64(score)
	}
	c := cell{gather(bits >> 1), gather(bits), finest}
	low, high := c.corner(0), c.corner(1)
	return Point{
		Longitude: min((low.Longitude+high.Longitude)/2, MaxLongitude),
		Latitude:  min((low.Latitude+high.Latitude)/2, MaxLatitude),
	}
}

// Hash returns the standard geohash, whose grid reaches the poles. Its last letter is always 0.
func (p Point) Hash() string {
	const letters = "0123456789bcdefghjkmnpqrstuvwxyz"
	hash, bits := []byte("00000000000"), p.cell(finest, 90).bits()
	for i := range len(hash) - 1 {
		hash[i] = letters[bits>>(2*finest-5*(i+1))&31]
	}
	return string(hash)
}

func radians(degrees float64) float64 { return float64(degrees * degree) }

// meridianDistance is the distance that a point must go north or south to be level with another.
func meridianDistance(a, b Point) float64 {
	return earthRadius * math.Abs(radians(b.Latitude)-radians(a.Latitude))
}

// Distance returns the metres between two points on a sphere, by the haversine formula.
func Distance(a, b Point) float64 {
	across := sin((radians(b.Longitude) - radians(a.Longitude)) / 2)
	if across == 0 {
		return meridianDistance(a, b)
	}
	from, to := radians(a.Latitude), radians(b.Latitude)
	up := sin((to - from) / 2)
	return 2 * earthRadius * asin(math.Sqrt(float64(up*up)+float64(cos(from)*cos(to)*across*across)))
}
