package sqlstore

import (
	"cmp"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// base is where a sheet gets the rows that no op has touched yet.
type base interface {
	token(TokenKey) store.Row
	record(RecordKey) store.Record
}

// sheet is the store.View of a series of ops. It keeps their writes.
type sheet struct {
	base    base
	now     store.Time
	tokens  cells[TokenKey, store.Row]
	records cells[RecordKey, store.Record]
	wants   []want

	tms string
	op  int
}

type want struct {
	op int
	store.Change
}

type cell[K comparable, R any] struct {
	key      K
	old, new R
	op       int
	// dirty says that the database must be told, and will then check the old version.
	dirty bool
}

type cells[K comparable, R any] struct {
	at   map[K]int
	list []cell[K, R]
	// mark is where the running op's own cells begin, and saved has the earlier ones that it touched.
	mark  int
	saved []cell[K, R]
}

// get returns key's cell, and whether it is new. The pointer is good until the next call.
func (cs *cells[K, R]) get(key K, op int) (c *cell[K, R], fresh bool) {
	// An op mostly writes the row that it has just read.
	if last := len(cs.list) - 1; last >= cs.mark && cs.list[last].key == key {
		return &cs.list[last], false
	}
	if i, ok := cs.at[key]; ok {
		if i < cs.mark {
			cs.saved = append(cs.saved, cs.list[i])
		}
		return &cs.list[i], false
	}
	if cs.at == nil {
		cs.at = map[K]int{}
	}
	cs.at[key] = len(cs.list)
	cs.list = append(cs.list, cell[K, R]{key: key, op: op})
	return &cs.list[len(cs.list)-1], true
}

func (cs *cells[K, R]) begin() { cs.mark, cs.saved = len(cs.list), cs.saved[:0] }

func (cs *cells[K, R]) rollBack() {
	for _, c := range slices.Backward(cs.saved) {
		cs.list[cs.at[c.key]] = c
	}
	for i := cs.mark; i < len(cs.list); i++ {
		delete(cs.at, cs.list[i].key)
	}
	cs.list = cs.list[:cs.mark]
}

func (cs *cells[K, R]) checkable() bool {
	for i := cs.mark; i < len(cs.list); i++ {
		if !cs.list[i].dirty {
			return false
		}
	}
	return len(cs.saved) == 0
}

func (cs *cells[K, R]) writes(key K) bool {
	i, ok := cs.at[key]
	return ok && cs.list[i].dirty
}

func (cs *cells[K, R]) reset() {
	clear(cs.at)
	cs.list = cs.list[:0]
}

func (s *sheet) reset(b base, now store.Time) {
	s.base, s.now, s.wants, s.op = b, now, s.wants[:0], 0
	s.tokens.reset()
	s.records.reset()
}

func (s *sheet) rows() int { return len(s.tokens.list) + len(s.records.list) }

// apply runs op, and keeps its writes if it succeeds and keep agrees.
func (s *sheet) apply(tms string, op store.Op, keep func() bool) (kept bool, err error) {
	s.tms = tms
	s.tokens.begin()
	s.records.begin()
	wants := len(s.wants)
	if err = op.Apply(s); keep() && err == nil {
		return true, nil
	}
	s.tokens.rollBack()
	s.records.rollBack()
	s.wants = s.wants[:wants]
	return false, err
}

// checkable reports whether the database will check all that the running op read, and whether the op
// can fail alone. Expiry changes no version, so it cannot check a lease that may end before the op lands.
func (s *sheet) checkable() bool {
	for i := s.tokens.mark; i < len(s.tokens.list); i++ {
		if old := &s.tokens.list[i].old; old.Held(s.now) && !old.Held(s.now.Add(4*MaxLag)) {
			return false
		}
	}
	return s.tokens.checkable() && s.records.checkable()
}

func (s *sheet) Now() store.Time { return s.now }

func (s *sheet) tokenCell(id token.ID) *cell[TokenKey, store.Row] {
	c, fresh := s.tokens.get(TokenKey{s.tms, id}, s.op)
	if fresh {
		c.old = s.base.token(c.key)
		c.new = c.old
	}
	return c
}

func (s *sheet) Token(id token.ID) store.Row {
	if c := s.tokenCell(id); !c.new.Void() {
		return c.new
	}
	return store.Row{Token: token.Token{ID: id}}
}

func (s *sheet) PutToken(row store.Row) {
	c := s.tokenCell(row.ID)
	row.Version = store.NextVersion(c.old.Version, s.now)
	c.new, c.dirty = row, c.old.Version != 0 || !row.Void()
}

func (s *sheet) recordCell(key store.Key) *cell[RecordKey, store.Record] {
	c, fresh := s.records.get(RecordKey{s.tms, key}, s.op)
	if fresh {
		c.old = s.base.record(c.key)
		c.new = c.old
	}
	return c
}

func (s *sheet) Record(key store.Key) store.Record {
	if c := s.recordCell(key); !c.new.Void() {
		return c.new
	}
	return store.Record{Key: key}
}

func (s *sheet) PutRecord(rec store.Record) {
	c := s.recordCell(rec.Key)
	// Records come and go under one name, so a count could repeat.
	rec.Version = rand.Int64() | 1 //nolint:gosec // Not a secret.
	c.new, c.dirty = rec, c.old.Version != 0 || !rec.Void()
}

func (s *sheet) Want(wallet string, typ token.Type, until store.Time) {
	s.wants = append(s.wants, want{s.op, store.Want(s.tms, wallet, typ, until)})
}

// changes appends what the ops did, except those that failed.
func (s *sheet) changes(to []store.Change, failed []int) []store.Change {
	s.eachChange(func(op int, c store.Change) {
		if !slices.Contains(failed, op) {
			to = append(to, c)
		}
	})
	return to
}

func (s *sheet) eachChange(visit func(op int, c store.Change)) {
	for i := range s.tokens.list {
		c := &s.tokens.list[i]
		if c.dirty && c.old.Version != 0 && c.old.Token != c.new.Token {
			gone := store.Row{Token: c.old.Token, Version: c.new.Version}
			visit(c.op, gone.Change(c.key.TMS))
		}
		if c.dirty {
			visit(c.op, c.new.Change(c.key.TMS))
		}
	}
	for _, w := range s.wants {
		visit(w.op, w.Change)
	}
}

// batch returns the writes, with the news of so many ops as made by writer.
func (s *sheet) batch(ops int, writer int64) *Batch {
	b := &Batch{Tokens: make([]TokenWrite, 0, len(s.tokens.list)), Records: make([]RecordWrite, 0, len(s.records.list))}
	for i := range s.tokens.list {
		if c := &s.tokens.list[i]; c.dirty {
			b.Tokens = append(b.Tokens, TokenWrite{c.op, c.key.TMS, &c.old, &c.new})
			b.NewTokens += toFront(b.Tokens, b.NewTokens, c.old.Version == 0)
		}
	}
	for i := range s.records.list {
		if c := &s.records.list[i]; c.dirty {
			var body []byte
			if !c.new.Void() {
				body, _ = json.Marshal(&c.new.Body) // nothing in a body can fail to encode
			}
			b.Records = append(b.Records, RecordWrite{c.op, c.key.TMS, c.old.Version, &c.new, string(body)})
			b.NewRecords += toFront(b.Records, b.NewRecords, c.old.Version == 0)
		}
	}
	slices.SortFunc(b.Tokens[:b.NewTokens], func(a, b TokenWrite) int {
		return compareTokens(TokenKey{a.TMS, a.New.ID}, TokenKey{b.TMS, b.New.ID})
	})
	slices.SortFunc(b.Records[:b.NewRecords], func(a, b RecordWrite) int {
		return compareRecords(RecordKey{a.TMS, a.New.Key}, RecordKey{b.TMS, b.New.Key})
	})
	if ops > 0 && len(b.Tokens)+len(b.Records)+len(s.wants) > 0 {
		b.News = encodeNews(ops, func(visit func(int, store.Change)) {
			s.eachChange(func(op int, c store.Change) {
				c.Peer = writer
				visit(op, c)
			})
		})
	}
	return b
}

// toFront, if it should, moves the last of list to the end of its first n, and returns how many it moved.
func toFront[T any](list []T, n int, should bool) int {
	if !should {
		return 0
	}
	list[n], list[len(list)-1] = list[len(list)-1], list[n]
	return 1
}

func compareTokens(a, b TokenKey) int {
	return cmp.Or(strings.Compare(a.TMS, b.TMS), strings.Compare(a.ID.TxId, b.ID.TxId), cmp.Compare(a.ID.Index, b.ID.Index))
}

func compareRecords(a, b RecordKey) int {
	return cmp.Or(strings.Compare(a.TMS, b.TMS), cmp.Compare(a.Kind, b.Kind), strings.Compare(a.Name, b.Name))
}
