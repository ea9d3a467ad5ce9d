package token

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math/big"
	"math/bits"
	"strconv"
	"strings"
)

// The precision of a TMS is the number of bits that one amount may take.
const (
	DefaultPrecision = 64
	MaxPrecision     = 256
)

const words = MaxPrecision/64 + 1

// Quantity is an exact unsigned amount. It has 64 bits more than the largest token, so that no total
// of tokens can wrap. The zero value is 0, and == compares values.
type Quantity struct {
	// Least significant first. Unlike an array, fields travel in registers.
	w0, w1, w2, w3, w4 uint64
}

// NewQuantity returns n as a Quantity.
func NewQuantity(n uint64) Quantity { return Quantity{w0: n} }

func fromWords(w [words]uint64) Quantity { return Quantity{w[0], w[1], w[2], w[3], w[4]} }

func (q Quantity) words() [words]uint64 { return [words]uint64{q.w0, q.w1, q.w2, q.w3, q.w4} }

// ParseQuantity reads decimal digits, or hexadecimal ones after 0x. Leading zeros mean nothing.
func ParseQuantity(s string) (Quantity, error) {
	digits, base, alphabet := s, 10, "0123456789"
	if strings.HasPrefix(s, "0x") || strings.HasPrefix(s, "0X") {
		digits, base, alphabet = s[2:], 16, "0123456789abcdefABCDEF"
	}
	if n, err := strconv.ParseUint(digits, base, 64); err == nil {
		return NewQuantity(n), nil
	}
	if digits == "" || strings.Trim(digits, alphabet) != "" {
		return Quantity{}, fmt.Errorf("%w: amount %.80q is not a whole number of the smallest unit (decimal digits, or hex after 0x)", ErrInvalid, s)
	}
	if digits = strings.TrimLeft(digits, "0"); len(digits) <= words*64 { // big.Int is slow on long input
		if n, ok := new(big.Int).SetString(digits, base); ok && n.BitLen() <= words*64 {
			return QuantityFromBytes(n.Bytes()), nil
		}
	}
	return Quantity{}, fmt.Errorf("%w: amount %.80q is too large", ErrInvalid, s)
}

// QuantityFromBytes is the inverse of AppendBytes. It panics on more than 40 bytes.
func QuantityFromBytes(bigEndian []byte) Quantity {
	var w [words]uint64
	for i, b := range bigEndian {
		place := len(bigEndian) - 1 - i
		w[place/8] |= uint64(b) << (place % 8 * 8)
	}
	return fromWords(w)
}

// AppendBytes appends q in big-endian order, without leading zeros.
func (q Quantity) AppendBytes(to []byte) []byte {
	var all [words * 8]byte
	for i, w := range q.words() {
		binary.BigEndian.PutUint64(all[(words-1-i)*8:], w)
	}
	return append(to, all[len(all)-(q.BitLen()+7)/8:]...)
}

// Check reports an amount that is zero or needs more than precision bits.
func (q Quantity) Check(precision uint64) error {
	switch n := q.BitLen(); {
	case n == 0:
		return fmt.Errorf("%w: the amount is zero", ErrInvalid)
	case uint64(n) > precision:
		return fmt.Errorf("%w: amount %s does not fit the precision of %d bits", ErrInvalid, q, precision)
	}
	return nil
}

// Add returns q + r.
func (q Quantity) Add(r Quantity) Quantity {
	q.Increase(r)
	return q
}

// Sub returns q - r. It panics if r is greater.
func (q Quantity) Sub(r Quantity) Quantity {
	q.Decrease(r)
	return q
}

// Increase is Add in place, which is quicker for a running total.
func (q *Quantity) Increase(r Quantity) {
	w0, carry := bits.Add64(q.w0, r.w0, 0)
	w1, carry := bits.Add64(q.w1, r.w1, carry)
	w2, carry := bits.Add64(q.w2, r.w2, carry)
	w3, carry := bits.Add64(q.w3, r.w3, carry)
	w4, carry := bits.Add64(q.w4, r.w4, carry)
	if carry != 0 {
		panic("token: a Quantity overflows")
	}
	q.w0, q.w1, q.w2, q.w3, q.w4 = w0, w1, w2, w3, w4
}

// Decrease is Sub in place.
func (q *Quantity) Decrease(r Quantity) {
	w0, borrow := bits.Sub64(q.w0, r.w0, 0)
	w1, borrow := bits.Sub64(q.w1, r.w1, borrow)
	w2, borrow := bits.Sub64(q.w2, r.w2, borrow)
	w3, borrow := bits.Sub64(q.w3, r.w3, borrow)
	w4, borrow := bits.Sub64(q.w4, r.w4, borrow)
	if borrow != 0 {
		panic("token: a Quantity is negative")
	}
	q.w0, q.w1, q.w2, q.w3, q.w4 = w0, w1, w2, w3, w4
}

// Div returns q / n, rounded down.
func (q Quantity) Div(n uint64) Quantity {
	if q.w1|q.w2|q.w3|q.w4 == 0 {
		return Quantity{w0: q.w0 / n}
	}
	w4, rest := bits.Div64(0, q.w4, n)
	w3, rest := bits.Div64(rest, q.w3, n)
	w2, rest := bits.Div64(rest, q.w2, n)
	w1, rest := bits.Div64(rest, q.w1, n)
	w0, _ := bits.Div64(rest, q.w0, n)
	return Quantity{w0, w1, w2, w3, w4}
}

// Cmp returns -1, 0 or 1 as q is less than, equal to or greater than r.
func (q Quantity) Cmp(r Quantity) int {
	d0, borrow := bits.Sub64(q.w0, r.w0, 0)
	d1, borrow := bits.Sub64(q.w1, r.w1, borrow)
	d2, borrow := bits.Sub64(q.w2, r.w2, borrow)
	d3, borrow := bits.Sub64(q.w3, r.w3, borrow)
	d4, borrow := bits.Sub64(q.w4, r.w4, borrow)
	if d0|d1|d2|d3|d4 == 0 {
		return 0
	}
	return 1 - 2*int(borrow)
}

// IsZero reports whether q is 0.
func (q Quantity) IsZero() bool { return q.w0|q.w1|q.w2|q.w3|q.w4 == 0 }

// BitLen returns the number of bits that q needs.
func (q Quantity) BitLen() int {
	_, n := q.Leading()
	return n
}

// Leading returns the first 64 bits of q from its highest one, padded with zeros, and its BitLen.
func (q Quantity) Leading() (top uint64, bitLen int) {
	high, low, below := q.w0, uint64(0), 0
	switch {
	case q.w4 != 0:
		high, low, below = q.w4, q.w3, 256
	case q.w3 != 0:
		high, low, below = q.w3, q.w2, 192
	case q.w2 != 0:
		high, low, below = q.w2, q.w1, 128
	case q.w1 != 0:
		high, low, below = q.w1, q.w0, 64
	}
	n := uint(bits.Len64(high))
	return high<<(64-n) | low>>n, below + int(n)
}

// Uint64 returns q, and whether it fits.
func (q Quantity) Uint64() (uint64, bool) { return q.w0, q.w1|q.w2|q.w3|q.w4 == 0 }

// ToBigInt returns q as a new big.Int.
func (q Quantity) ToBigInt() *big.Int { return new(big.Int).SetBytes(q.AppendBytes(nil)) }

// Decimal returns q in base 10.
func (q Quantity) Decimal() string {
	digits, _ := q.AppendText(make([]byte, 0, 20))
	return string(digits)
}

// Hex returns q in base 16, after 0x.
func (q Quantity) Hex() string { return "0x" + q.ToBigInt().Text(16) }

// String returns q in base 10.
func (q Quantity) String() string { return q.Decimal() }

// MarshalText writes q in base 10, so in JSON it is a string.
func (q Quantity) MarshalText() ([]byte, error) { return q.AppendText(nil) }

// AppendText appends the decimal digits.
func (q Quantity) AppendText(b []byte) ([]byte, error) {
	if n, fits := q.Uint64(); fits {
		return strconv.AppendUint(b, n, 10), nil
	}
	return q.ToBigInt().Append(b, 10), nil
}

// UnmarshalText reads what ParseQuantity does.
func (q *Quantity) UnmarshalText(text []byte) (err error) {
	*q, err = ParseQuantity(string(text))
	return err
}

// UnmarshalJSON reads a string or an integer literal.
func (q *Quantity) UnmarshalJSON(data []byte) (err error) {
	text := string(data)
	if strings.HasPrefix(text, `"`) {
		err = json.Unmarshal(data, &text)
		if err != nil {
			return err
		}
	}
	*q, err = ParseQuantity(text)
	return err
}
