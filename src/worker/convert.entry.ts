import { convertApi } from '../convert/worker-api';
import { serve } from './serve';

serve(convertApi);
