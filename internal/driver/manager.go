package driver

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/earmark-go/earmark/internal/engine"
	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

type manager struct {
	*backing
	precision uint64
}

func (m *manager) NewSelector(txID string) (token.Selector, error) {
	if err := rules.CheckTx(txID); err != nil {
		return nil, err
	}
	return &selector{manager: m, tx: txID}, nil
}

func (m *manager) Unlock(ctx context.Context, txID string) error {
	if m.leases != nil {
		return m.leases.do(ctx, txID, &rules.Release{Tx: txID})
	}
	if err := rules.CheckTx(txID); err != nil {
		return err
	}
	freed, err := m.book.unlock(ctx, m.tms, txID)
	m.engine.Changed(freed)
	return err
}

// Close has nothing to end: a manager keeps no list of its selectors.
func (m *manager) Close(string) error { return nil }

// WalletChanged implements token.WalletWatcher.
func (m *manager) WalletChanged(wallet string, typ token.Type) {
	m.engine.Refresh(engine.Key{TMS: m.tms, Wallet: wallet, Type: typ})
}

type leaseManager struct{ *manager }

func (m leaseManager) Extend(ctx context.Context, txID string, ttl time.Duration) (time.Time, error) {
	ttl, err := m.engine.TTL(ttl)
	op := &rules.Extend{Tx: txID, TTL: ttl}
	if err == nil {
		err = m.leases.do(ctx, txID, op)
	}
	if err != nil || op.Expires == store.Forever {
		return time.Time{}, err
	}
	return op.Expires.UTC(), nil
}

func (m leaseManager) Pin(ctx context.Context, txID string, ids ...*token.ID) error {
	inputs, err := values(ids)
	if err != nil {
		return err
	}
	if len(inputs) == 0 {
		return fmt.Errorf("%w: there is no token to pin", token.ErrInvalid)
	}
	return m.leases.do(ctx, txID, &rules.Pin{Tx: txID, Inputs: inputs})
}

func (m leaseManager) ForceUnlock(ctx context.Context, txID string) error {
	return m.leases.do(ctx, txID, &rules.Release{Tx: txID, Force: true})
}

func values(ids []*token.ID) ([]token.ID, error) {
	list := make([]token.ID, len(ids))
	for i, id := range ids {
		if id == nil {
			return nil, fmt.Errorf("%w: a token id is nil", token.ErrInvalid)
		}
		if err := id.Check(); err != nil {
			return nil, err
		}
		list[i] = *id
	}
	return list, nil
}

type selector struct {
	manager *manager
	tx      string

	mu     sync.Mutex // guards the rest
	closed bool
	change []token.Quantity
}

func (s *selector) Select(ctx context.Context, owner token.OwnerFilter, quantity string, typ token.Type) ([]*token.ID, token.Quantity, error) {
	amount, err := token.ParseQuantity(quantity)
	switch {
	case err != nil:
		return nil, token.Quantity{}, err
	case owner == nil:
		return nil, token.Quantity{}, fmt.Errorf("%w: the owner filter is nil", token.ErrInvalid)
	case s.isClosed():
		return nil, token.Quantity{}, fmt.Errorf("%w: the selector is closed", token.ErrInvalid)
	}
	m := s.manager
	var sel *selection
	if m.book != nil {
		sel = &selection{stored: m.book.stored}
		ctx = context.WithValue(ctx, selectionKey{}, sel)
	}
	got, err := m.engine.Select(ctx, &engine.Request{
		Key: engine.Key{TMS: m.tms, Wallet: owner.ID(), Type: typ}, Tx: s.tx, Amount: amount, Precision: m.precision,
	})
	if err != nil {
		return nil, token.Quantity{}, sel.explain(err)
	}
	s.mu.Lock()
	s.change = got.Change
	s.mu.Unlock()
	ids := make([]*token.ID, len(got.Tokens))
	for i := range ids {
		ids[i] = &got.Tokens[i].ID
	}
	return ids, got.Sum, nil
}

func (s *selector) isClosed() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.closed
}

func (s *selector) Change() []token.Quantity {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.change
}

func (s *selector) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	return nil
}
