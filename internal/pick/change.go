package pick

import "github.com/earmark-go/earmark/token"

// Change splits change into at most outputs parts that differ by less than their number. Unless there
// is only one, each can pay payment alone: smaller ones would serve no other payer, and be swept up again.
func Change(change, payment token.Quantity, outputs int) []token.Quantity {
	if change.IsZero() {
		return nil
	}
	n := uint64(max(outputs, 1))
	for n > 1 && (change.Div(n).IsZero() || change.Div(n).Cmp(payment) < 0) {
		n--
	}
	parts := make([]token.Quantity, n)
	for i := range parts {
		parts[i] = change.Div(n)
		change = change.Sub(parts[i])
		n--
	}
	return parts
}
