import { createLanguageService } from '../language/service';
import { serve } from './serve';

serve(createLanguageService());
