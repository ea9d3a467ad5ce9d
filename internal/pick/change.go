package pick

import "github.com/earmark-go/earmark/token"

// paymentsPerPart keeps a part useful although the next payments are larger than this one.
const paymentsPerPart = 4

// Change splits change into at most outputs parts, as equal as can be, and at least one unless it is
// zero. It splits only so far that each part can make a few payments like this one.
func Change(change, payment token.Quantity, outputs int) []token.Quantity {
	if change.IsZero() {
		return nil
	}
	if payment.IsZero() {
		payment = one
	}
	n := 1
	for n < outputs && change.Div(uint64(n+1)*paymentsPerPart).Cmp(payment) >= 0 {
		n++
	}
	parts := make([]token.Quantity, n)
	for i := range parts {
		parts[i] = change.Div(uint64(n - i))
		change.Decrease(parts[i])
	}
	return parts
}
