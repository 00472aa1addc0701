import { convertApi } from '../convert/worker-api';
import type { Approve } from '../trust/types';
import { serve } from './serve';

serve((editor: { approve: Approve }) => ({
  ...convertApi,
  write: (job: Parameters<typeof convertApi.write>[0]) => convertApi.write(job, editor.approve),
}));
