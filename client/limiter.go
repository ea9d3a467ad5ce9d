package client

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/earmark-go/earmark"
	"github.com/earmark-go/earmark/ratelimit"
	"github.com/earmark-go/earmark/token"
)

// allowCalls is how many requests of one batch are in flight at once.
const allowCalls = 32

// Limiter returns a [ratelimit.Limiter] that draws on the service's allowance for each wallet.
//
// The limits in cfg apply in this process too, and alone while the service is down, so give it the
// service's. Closing the limiter closes the client.
func (c *Client) Limiter(cfg ratelimit.SharedConfig) (*ratelimit.SharedLimiter, error) {
	return ratelimit.NewShared(sidecar{c}, cfg)
}

// sidecar is the service as a ratelimit.Store.
type sidecar struct{ *Client }

func (s sidecar) Take(ctx context.Context, buckets []ratelimit.Bucket) ([]time.Duration, error) {
	waits := make([]time.Duration, len(buckets))
	calls, ctx := errgroup.WithContext(ctx)
	calls.SetLimit(allowCalls)
	for i, b := range buckets {
		calls.Go(func() error {
			tms, err := token.ParseTMSID(b.Scope)
			if err != nil { // A Limiter's scope may be any text.
				tms = token.TMSID{Network: b.Scope}
			}
			err = s.Allow(ctx, earmark.AllowRequest{TMS: tms, Wallet: b.Wallet})
			if denial, ok := errors.AsType[*token.RateLimitError](err); ok {
				waits[i], err = denial.RetryAfter, nil
			} else if errors.Is(err, token.SelectorRateLimited) {
				waits[i], err = b.Interval, nil
			}
			return err
		})
	}
	return waits, calls.Wait()
}
