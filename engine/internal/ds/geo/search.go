package geo

// A search picks a grid whose cells are about the size of its area, and reads the
// centre's cell and its neighbours. Unsorted results show the choice of grid and
// the order of the cells, so both are Redis's.

import (
	"math"

	"github.com/kvplay/kvplay/engine/internal/ds/zset"
)

// Area is a circle or a box around a centre.
type Area struct {
	Centre        Point
	IsBox         bool
	Radius        float64
	Width, Height float64
	Unit          float64 // metres in one unit of the sizes
}

// Match is a member inside an area.
type Match struct {
	zset.Entry
	Metres float64 // from the centre
}

// Search returns the members in the area, stopping at limit unless that is 0.
func (a *Area) Search(z *zset.ZSet, limit int64) (found []Match) {
	for _, c := range a.cells() {
		shift := 2 * (finest - c.level)
		rankOf := func(bits uint64) int {
			return z.Search(func(e zset.Entry) bool { return e.Score < float64(bits<<shift) })
		}
		from, to := rankOf(c.bits()), rankOf(c.bits()+1)
		cursor := z.Seek(from, false)
		for range to - from {
			e := cursor.Next()
			if metres, inside := a.measure(At(e.Score)); inside {
				if found = append(found, Match{e, metres}); int64(len(found)) == limit {
					return found
				}
			}
		}
	}
	return found
}

func (a *Area) measure(p Point) (metres float64, inside bool) {
	if a.IsBox && (meridianDistance(p, a.Centre) > a.Height*a.Unit/2 ||
		Distance(p, Point{a.Centre.Longitude, p.Latitude}) > a.Width*a.Unit/2) {
		return 0, false
	}
	metres = Distance(a.Centre, p)
	return metres, a.IsBox || !(metres > a.Radius*a.Unit)
}

// bounds returns the south-west and north-east corners of a box of degrees around the area.
func (a *Area) bounds() (low, high Point) {
	across, up, c := a.Radius, a.Radius, a.Centre
	if a.IsBox {
		across, up = a.Width/2, a.Height/2
	}
	up = a.Unit * up / earthRadius / degree
	widest := c.Latitude + up
	if c.Latitude < 0 {
		widest = c.Latitude - up
	}
	across = a.Unit * across / earthRadius / cos(radians(widest)) / degree
	return Point{c.Longitude - across, c.Latitude - up}, Point{c.Longitude + across, c.Latitude + up}
}

// level guesses the grid, which must be coarser towards the poles.
func (a *Area) level() int {
	const halfEquator = 20037726.37
	reach := a.Radius
	if a.IsBox {
		reach = math.Sqrt(float64(a.Width/2*(a.Width/2)) + float64(a.Height/2*(a.Height/2)))
	}
	if reach *= a.Unit; reach == 0 {
		return finest
	}
	level := -1
	for ; reach < halfEquator; reach *= 2 {
		level++
	}
	for _, latitude := range [...]float64{66, 80} {
		if math.Abs(a.Centre.Latitude) > latitude {
			level--
		}
	}
	return min(max(level, 1), finest)
}

// move returns a neighbour, wrapping around the map's edges.
func (c cell) move(east, north int) cell {
	mask := uint32(1)<<c.level - 1
	if east != 0 {
		c.column = (c.column + uint32(east)) & mask
	}
	if north != 0 {
		c.row = (c.row + uint32(north)) & mask
	}
	return c
}

var neighbours = [...]struct{ east, north int }{{0, 1}, {0, -1}, {1, 0}, {-1, 0}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}}

func (a *Area) cells() []cell {
	low, high := a.bounds()
	middle := a.Centre.cell(a.level(), MaxLatitude)
	if middle.level > 1 && fallsShort(middle.move(-1, -1).corner(0), middle.move(1, 1).corner(1), low, high) {
		middle = a.Centre.cell(middle.level-1, MaxLatitude)
	}
	cells, from, to := []cell{middle}, middle.corner(0), middle.corner(1)
	for _, n := range neighbours {
		needless := n.north < 0 && from.Latitude < low.Latitude || n.north > 0 && to.Latitude > high.Latitude ||
			n.east < 0 && from.Longitude < low.Longitude || n.east > 0 && to.Longitude > high.Longitude
		next := middle.move(n.east, n.north)
		if (middle.level == 1 || !needless) && next != cells[len(cells)-1] {
			cells = append(cells, next)
		}
	}
	return cells
}

// fallsShort reports whether the box between two corners fails to cover the box between two others.
func fallsShort(from, to, low, high Point) bool {
	return from.Latitude > low.Latitude || from.Longitude > low.Longitude || to.Latitude < high.Latitude || to.Longitude < high.Longitude
}
